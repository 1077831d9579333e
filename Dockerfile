FROM python:3.13-slim

ENV FINEPRINT_HOME=/data \
    FINEPRINT_WEB_HOST=0.0.0.0 \
    HF_HOME=/opt/models

COPY . /src
RUN pip install --no-cache-dir /src \
    && rm -r /src \
    && python -c "from knowledge.models.encoder import Encoder; Encoder.load().multilingual.encode(['Datenschutz'])" \
    && chmod -R a+rX /opt/models \
    && useradd --system --uid 10001 --home-dir /data fineprint \
    && install -d -o fineprint /data

ENV HF_HUB_OFFLINE=1
USER 10001
WORKDIR /data
VOLUME /data
ENTRYPOINT ["fineprint"]
CMD ["serve"]
