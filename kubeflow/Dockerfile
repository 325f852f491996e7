# From the top of the checkout:
#   docker build -f kubeflow/Dockerfile --target cpu -t IMAGE .
#   docker build -f kubeflow/Dockerfile --target cuda -t IMAGE .
# Debian 13, because the wheels of ml-metadata and TensorFlow Data Validation need glibc 2.39.

FROM python:3.11-slim-trixie AS locked
ENV PIP_NO_CACHE_DIR=1
RUN python -m venv /opt/misheard
COPY requirements.lock /tmp/
RUN /opt/misheard/bin/pip install --no-deps --requirement /tmp/requirements.lock

FROM locked AS locked-cuda
COPY kubeflow/requirements-cuda.lock /tmp/
RUN /opt/misheard/bin/pip install --no-deps --requirement /tmp/requirements-cuda.lock

FROM locked AS wheel
COPY . /src
RUN /opt/misheard/bin/pip wheel --no-deps --wheel-dir /wheel /src

FROM python:3.11-slim-trixie AS base
RUN useradd --uid 65532 --user-group --create-home misheard
ENV PATH=/opt/misheard/bin:$PATH PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1
WORKDIR /home/misheard
CMD ["misheard", "--help"]

# The driver comes from the node. CUDA and cuDNN come as wheels, whose folders the loader is told about.
FROM base AS cuda
COPY --from=locked-cuda /opt/misheard /opt/misheard
RUN ls -d /opt/misheard/lib/python3.11/site-packages/nvidia/*/lib > /etc/ld.so.conf.d/cuda-wheels.conf && ldconfig
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility LD_LIBRARY_PATH=/usr/local/nvidia/lib64
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-deps /wheel/*.whl
USER 65532:65532

FROM base AS cpu
COPY --from=locked /opt/misheard /opt/misheard
RUN --mount=from=wheel,source=/wheel,target=/wheel pip install --no-deps /wheel/*.whl
USER 65532:65532
