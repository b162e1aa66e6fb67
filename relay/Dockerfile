# The relay, for a server. Build it from the repository's root:  docker build -f relay/Dockerfile -t dshm-relay .
ARG PYTHON_IMAGE=python:3.13-slim
FROM ${PYTHON_IMAGE}
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1
RUN useradd --uid 10001 --home-dir /data dshm && install -d -o dshm -g dshm -m 700 /data

# The dependencies come first, so that a change of source does not fetch them again.
COPY pyproject.toml requirements.txt /src/
RUN touch /src/README.md && pip install --constraint /src/requirements.txt '/src[relay]'
COPY relay/dshm_relay /src/relay/dshm_relay
RUN pip install --no-deps --force-reinstall /src

USER 10001:10001
WORKDIR /data
EXPOSE 8088
HEALTHCHECK --interval=30s CMD ["python", "-IS", "-c", "import socket; socket.create_connection(('127.0.0.1', 8088), 3)"]
ENTRYPOINT ["dshm-relay"]
CMD ["serve", "--state=/data/relay.sqlite", "--bind=0.0.0.0", "--cert=/tls/fullchain.pem", "--key=/tls/privkey.pem"]
