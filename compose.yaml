services:
  tandem:
    build: .
    init: true
    restart: unless-stopped
    env_file: .env # TANDEM_TOKEN=...
    volumes:
      - data:/data
    # For a webhook behind a proxy on this host:
    # ports:
    #   - 127.0.0.1:8443:8443
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    logging:
      driver: local # rotates, so logs cannot fill the disk

volumes:
  data:
