web: FINEPRINT_WEB_HOST=0.0.0.0 fineprint serve
