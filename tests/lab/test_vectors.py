import numpy as np

from lab.vectors import encode_with_cache


def test_cached_vectors_equal_fresh_ones_and_each_text_is_encoded_once(encoder, tmp_path):
    texts, encoded = ["We sell your data.", "We use cookies.", "Write to us."], []

    def encode(batch):
        encoded.extend(batch)
        return encoder.encode(batch)

    encode_with_cache(texts[:2], tmp_path / "vectors.db", encode)
    vectors = encode_with_cache(texts, tmp_path / "vectors.db", encode)
    assert np.array_equal(vectors, encoder.encode(texts))
    assert encoded == texts
