from knowledge.cache import ExpiringCache


def test_values_expire_and_the_oldest_makes_room():
    clock = [0]
    cache = ExpiringCache(2, 10, lambda: clock[0])
    cache.update(a=1, b=2)
    clock[0] = 5
    cache["c"] = 3
    assert dict(cache) == {"b": 2, "c": 3}
    clock[0] = 11
    assert cache.get("b") is None and cache.pop("c") == 3 and not cache
