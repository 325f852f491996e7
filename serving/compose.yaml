# RUN=/absolute/path/to/run docker compose -f serving/compose.yaml up
name: misheard
services:
  tf-serving:
    image: tensorflow/serving:2.20.0
    entrypoint: [tensorflow_model_server]
    command:
      - --port=8500
      - --rest_api_port=8501
      - --model_config_file=/misheard/run/serving/models.config
      - --load_retry_interval_micros=10000000
      - --enable_batching=true
      - --batching_parameters_file=/misheard/run/serving/batching.config
    ports:
      - 127.0.0.1:8500:8500
      - 127.0.0.1:8501:8501
    volumes:
      - type: bind
        source: ${RUN:?set RUN to the absolute path of the run folder}/serving
        target: /misheard/run/serving
        read_only: true
    init: true
    restart: unless-stopped
