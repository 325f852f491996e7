# From the top of the checkout:
#   docker build -f kubeflow/Dockerfile --target cpu -t IMAGE .
#   docker build -f kubeflow/Dockerfile --target cuda -t IMAGE .
# The base image's Python only starts `run install`, which brings the Python that TFX needs.

FROM python:3.15-slim-trixie AS installed
RUN --mount=source=.,target=/src,readwrite --mount=type=cache,target=/root/.cache \
    UV_LINK_MODE=copy /src/run install /opt/misheard
RUN useradd --uid 65532 --user-group --create-home misheard
ENV PATH=/opt/misheard/env/bin:$PATH PYTHONUNBUFFERED=1
WORKDIR /home/misheard
CMD ["misheard", "--help"]

# The driver comes from the node. CUDA and cuDNN come as wheels, whose folders the loader is told about.
FROM installed AS cuda
RUN --mount=source=kubeflow/requirements-cuda.lock,target=/cuda.lock \
    /opt/misheard/tools/bin/uv pip install --no-cache --no-deps --python /opt/misheard/env/bin/python -r /cuda.lock
RUN ls -d /opt/misheard/env/lib/python3.*/site-packages/nvidia/*/lib > /etc/ld.so.conf.d/cuda-wheels.conf && ldconfig
ENV NVIDIA_DRIVER_CAPABILITIES=compute,utility LD_LIBRARY_PATH=/usr/local/nvidia/lib64
USER 65532:65532

FROM installed AS cpu
USER 65532:65532
