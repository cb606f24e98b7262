services:
  catcher:
    build: ../..
    environment:
      CATCHER_PROVIDERS: 8026
    ports:
      - "127.0.0.1:8025:8025"

  app:
    build: .
    init: true
    depends_on:
      catcher:
        condition: service_healthy
    environment:
      MAIL_TRANSPORT: ${MAIL_TRANSPORT:-smtp}
      SMTP_HOST: catcher
      RESEND_BASE_URL: http://catcher:8026
      RESEND_API_KEY: any
      AWS_ENDPOINT_URL_SESV2: http://catcher:8026
      AWS_REGION: us-east-1
      AWS_ACCESS_KEY_ID: any
      AWS_SECRET_ACCESS_KEY: any
      AWS_EC2_METADATA_DISABLED: "true"
      APP_URL: http://127.0.0.1:3000
      MAIL_QUEUE_MS: ${MAIL_QUEUE_MS:-0}
      MAIL_DELAY_MS: ${MAIL_DELAY_MS:-0}
    ports:
      - "127.0.0.1:3000:3000"
    healthcheck:
      test: ["CMD", "wget", "-qO", "/dev/null", "http://127.0.0.1:3000/signup"]
      interval: 2s
