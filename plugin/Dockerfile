# DSH with the plugin beside it. Build it from the repository's root:  docker build -f plugin/Dockerfile -t dshm-plugin .
ARG PYTHON_IMAGE=python:3.13-slim
FROM ${PYTHON_IMAGE}
ENV PIP_NO_CACHE_DIR=1 PIP_ROOT_USER_ACTION=ignore PIP_DISABLE_PIP_VERSION_CHECK=1
RUN useradd --uid 10001 --home-dir /data dshm && install -d -o dshm -g dshm -m 700 /data

# The dependencies come first, so that a change of source does not fetch them again.
COPY pyproject.toml requirements.txt /src/
RUN touch /src/README.md && pip install --constraint /src/requirements.txt '/src[plugin,dsh]'
COPY relay/dshm_relay /src/relay/dshm_relay
COPY plugin/dshm_plugin /src/plugin/dshm_plugin
RUN pip install --no-deps --force-reinstall /src

USER 10001:10001
WORKDIR /data
ENV DSH_HOME=/data/dsh
CMD ["sh", "-c", "dshm-plugin install && exec dsh --profile web --no-open"]
