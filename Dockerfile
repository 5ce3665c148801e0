FROM python:3.11-slim-bookworm AS build
ARG EXTRAS=postgres
ARG UV_COMPILE_BYTECODE=1
ENV TANDEM_CACHE=/opt/tandem/cache
WORKDIR /opt/source
RUN python -m venv /opt/installer && /opt/installer/bin/pip install --no-cache-dir --quiet uv==0.14.0
COPY pyproject.toml README.md LICENSE ./
COPY bot bot
COPY migrations migrations
COPY translator_core translator_core
RUN /opt/installer/bin/uv venv --python python /opt/tandem/venv \
    && /opt/installer/bin/uv pip install --python /opt/tandem/venv ".[$EXTRAS]"
# A model is compiled on first use, so use each one now.
RUN /opt/tandem/venv/bin/tandem translate --model word Hello \
    && /opt/tandem/venv/bin/tandem translate --model char Hello

FROM python:3.11-slim-bookworm
RUN install -d -o 10001 -g 10001 -m 700 /data
COPY --from=build /opt/tandem/venv /opt/tandem/venv
COPY --from=build --chown=10001:10001 /opt/tandem/cache /opt/tandem/cache
ENV PATH=/opt/tandem/venv/bin:$PATH \
    HOME=/data \
    USER=tandem \
    TANDEM_HOME=/data \
    TANDEM_CACHE=/opt/tandem/cache \
    TANDEM_METRICS_PORT=9464 \
    TANDEM_WEBHOOK_HOST=0.0.0.0
USER 10001:10001
WORKDIR /data
VOLUME /data
HEALTHCHECK --interval=30s --timeout=5s --start-period=20s \
    CMD ["python", "-c", "import os, urllib.request as web; web.urlopen('http://127.0.0.1:' + os.environ['TANDEM_METRICS_PORT'] + '/health')"]
ENTRYPOINT ["tandem"]
CMD ["bot"]
