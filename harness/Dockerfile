# The harness's own servers: the scripted model, mitmproxy and toxiproxy, and the step that configures a stack.
ARG PYTHON_IMAGE=python:3.13-slim
ARG GO_IMAGE=golang:1

FROM ${GO_IMAGE} AS toxiproxy
RUN CGO_ENABLED=0 GOBIN=/built go install github.com/Shopify/toxiproxy/v2/cmd/server@v2.11.0

FROM ${PYTHON_IMAGE}
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1
# A new volume takes its content and owner from /stack.
RUN useradd --uid 10001 --home-dir /tmp dshm && install -d -o dshm -g dshm -m 700 /stack /stack/relay
COPY --from=toxiproxy /built/server /usr/local/bin/toxiproxy-server

# The dependencies come first, so that a change of source does not fetch them again.
COPY pyproject.toml requirements.txt /src/
RUN touch /src/README.md && pip install --constraint /src/requirements.txt '/src[rig]'
COPY harness/dshm_e2e /src/harness/dshm_e2e
RUN pip install --no-deps --force-reinstall /src

USER 10001:10001
