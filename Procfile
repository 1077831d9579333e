worker: fineprint serve
