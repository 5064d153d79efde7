def count(data):
    return sum(data.index(x) == i for i, x in enumerate(data))
