# Services as they were written for Mailpit and MailHog. Only the image has changed.
services:
  # Leaves the volume as Mailpit does: its file, in a folder that root owns.
  past:
    image: busybox:1.37-musl
    volumes: ["old:/data"]
    command: ["sh", "-c", "chown 0:0 /data && chmod 755 /data && echo old > /data/mailpit.db"]

  mailpit:
    image: ${IMAGE}
    volumes: ["old:/data"]
    ports: ["127.0.0.1:${SMTP_PORT}:2525", "127.0.0.1:${HTTP_PORT}:8080"]
    environment:
      MP_DATABASE: /data/mailpit.db
      MP_MAX_MESSAGES: 5000
      MP_SMTP_BIND_ADDR: 0.0.0.0:2525
      MP_UI_BIND_ADDR: 0.0.0.0:8080
      MP_WEBROOT: mail
      MP_UI_AUTH: reader:secret
      MP_SMTP_AUTH_ACCEPT_ANY: 1
      MP_SMTP_AUTH_ALLOW_INSECURE: 1
    healthcheck:
      test: ["CMD", "/mailpit", "readyz"]
      interval: 1s

  mailhog:
    image: ${IMAGE}
    entrypoint: MailHog
    command: ["-storage=memory", "-smtp-bind-addr", "0.0.0.0:1026"]
    healthcheck:
      test: ["CMD-SHELL", "wget -q --spider http://127.0.0.1:8025/api/v2/messages"]
      interval: 1s

volumes:
  old:
