FROM python:3.11-slim AS build
RUN python -m venv /opt/pefhc
WORKDIR /source
COPY pyproject.toml constraints.txt README.md LICENSE NOTICE.md ./
COPY stream_pefhc stream_pefhc
# Such as --build-arg EXTRAS=registry,msk
ARG EXTRAS=
RUN /opt/pefhc/bin/pip install --no-cache-dir --constraint constraints.txt ".${EXTRAS:+[$EXTRAS]}"

FROM python:3.11-slim
COPY --from=build /opt/pefhc /opt/pefhc
RUN useradd --uid 10001 --create-home pefhc && install -d -o pefhc /var/cache/pefhc
# Kernels are compiled for the machine that runs them, at the first start. A volume here keeps them.
ENV PATH=/opt/pefhc/bin:$PATH NUMBA_CACHE_DIR=/var/cache/pefhc PEFHC_HTTP_PORT=6066
USER 10001
WORKDIR /home/pefhc
ENTRYPOINT ["pefhc"]
CMD ["worker"]
