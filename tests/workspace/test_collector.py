import gc
import weakref

from driftmap.workspace.collector import collector_paused


class Scan:
    def __init__(self):
        self.cycle, self.objects = self, [[] for _ in range(120_000)]


def test_the_cycles_of_earlier_large_scans_do_not_pile_up():
    earlier = []
    for _ in range(12):
        with collector_paused():
            scan = Scan()
        earlier.append(weakref.ref(scan))
    alive = sum(reference() is not None for reference in earlier)
    gc.unfreeze()
    assert 1 <= alive <= 5
