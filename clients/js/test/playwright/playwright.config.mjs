export default {
  fullyParallel: true,
  workers: 2,
  use: { catcherRun: "fixtures", launchOptions: { executablePath: process.env.CHROMIUM } },
};
