# docker compose -f compose.example.yml up, then open http://127.0.0.1:8025
services:
  catcher:
    build: .
    ports:
      # Loopback only: whoever reaches the HTTP port can read every mail.
      - "127.0.0.1:${CATCHER_SMTP_PORT:-1025}:1025"
      - "127.0.0.1:${CATCHER_HTTP_PORT:-8025}:8025"
    volumes:
      - mail:/data

  # Put your app here. This one sends a sign-in mail, then idles.
  app:
    image: busybox:1.37-musl
    depends_on:
      catcher:
        condition: service_healthy
    environment:
      SMTP_HOST: catcher
      SMTP_PORT: "1025"
    command:
      - sh
      - -ec
      - |
        sed 's/$$/\r/' <<MAIL | nc "$$SMTP_HOST" "$$SMTP_PORT"
        HELO app
        MAIL FROM:<app@example.com>
        RCPT TO:<reader@example.com>
        DATA
        From: Example App <app@example.com>
        To: reader@example.com
        Date: $$(date -R)
        Message-ID: <$$(date +%s).$$HOSTNAME@example.com>
        Subject: Confirm your address

        Your verification code is 481516.
        Or confirm here: https://app.example.com/confirm?token=d41c7e0b
        .
        QUIT
        MAIL
        trap 'exit 0' TERM
        tail -f /dev/null & wait

volumes:
  mail:
