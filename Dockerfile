ARG BASE=python:3.13-slim

FROM ${BASE} AS build
RUN pip install --no-cache-dir uv==0.13.15
ENV UV_PROJECT_ENVIRONMENT=/opt/freecell UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
# The dependencies come first, so that a change to the source does not install them again.
COPY pyproject.toml uv.lock ./
RUN uv sync --frozen --no-default-groups --extra tracing --no-install-project
COPY README.md ./
COPY client client
COPY service service
RUN uv sync --frozen --no-default-groups --extra tracing --no-editable

FROM ${BASE}
COPY --from=build /opt/freecell /opt/freecell
COPY --chmod=755 deploy/for-this-cpu.sh /opt/freecell/bin/for-this-cpu
# `docker exec` skips the entry point, so the command itself goes through the script.
RUN mkdir /opt/freecell/commands \
    && printf '#!/bin/sh\nexec for-this-cpu /opt/freecell/bin/freecell "$@"\n' > /opt/freecell/commands/freecell \
    && chmod 755 /opt/freecell/commands/freecell
ENV PATH=/opt/freecell/commands:/opt/freecell/bin:$PATH \
    NUMBA_CACHE_DIR=/opt/freecell/kernels \
    FREECELL_LISTEN=0.0.0.0:50051 \
    FREECELL_METRICS_LISTEN=0.0.0.0:9090
RUN for-this-cpu python -c "from freecell_service.solver import warm_up; warm_up()"
USER 10001:10001
EXPOSE 50051 8080 9090
# Docker hands its own http_proxy to containers, and a proxy cannot reach this loopback.
HEALTHCHECK --interval=5s --timeout=3s --start-period=2m \
    CMD ["python", "-c", "import urllib.request as r; r.build_opener(r.ProxyHandler({})).open('http://127.0.0.1:9090/ready')"]
ENTRYPOINT ["freecell"]
CMD ["serve"]
