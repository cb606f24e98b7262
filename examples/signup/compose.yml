services:
  catcher:
    build: ../..
    ports:
      - "127.0.0.1:8025:8025"

  app:
    build: .
    init: true
    depends_on:
      catcher:
        condition: service_healthy
    environment:
      SMTP_HOST: catcher
      APP_URL: http://127.0.0.1:3000
      MAIL_QUEUE_MS: ${MAIL_QUEUE_MS:-0}
      MAIL_DELAY_MS: ${MAIL_DELAY_MS:-0}
    ports:
      - "127.0.0.1:3000:3000"
    healthcheck:
      test: ["CMD", "wget", "-qO", "/dev/null", "http://127.0.0.1:3000/signup"]
      interval: 2s
