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
RUN useradd --uid 10001 --create-home pefhc && install -d -o pefhc /opt/kernels
ENV PATH=/opt/pefhc/bin:$PATH PEFHC_HTTP_PORT=6066
USER 10001
# Compiled for the processor's family, so that they fit the machine that runs the image too.
ENV NUMBA_CACHE_DIR=/opt/kernels NUMBA_CPU_NAME=generic
RUN pefhc compile
WORKDIR /home/pefhc
ENTRYPOINT ["pefhc"]
CMD ["worker"]
