FROM node:22-alpine
WORKDIR /app
COPY package.json package-lock.json .npmrc ./
RUN npm ci --omit=dev
COPY app app
USER node
ENV HOST=0.0.0.0
CMD ["node", "app/server.js"]
