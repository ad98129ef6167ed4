"""A server that is not ours: the source, or another that has the same account."""

from operator_py.api.external import Fingerprint
from operator_py.engines.migration.lineage import Answer, count
from tests.topology.simulation.engines import history
from tests.topology.simulation.server import Commit

SOURCE_ROWS, WRONG_ROWS = 1_000_000, 2_000_000
"""Where the numbers of their rows begin. Those of our own clients are lower."""
_EVENT_BYTES = 1000


class Outsider:
    def __init__(self, engine, serial, *, server_id=None, domain=0, binlog=(), is_wrong=False):
        self.is_mariadb, self.serial, self.is_wrong = engine == "MariaDB", serial, is_wrong
        self.id = str(server_id or serial) if self.is_mariadb else f"ffff{serial:04}-0000-0000-0000-{0:012}"
        self.origin = f"{domain}-{self.id}" if self.is_mariadb else self.id
        self.binlog = list(binlog)
        self.is_read_only = False
        self.boot = self.down = 0

    def write(self, number):
        own = [c for c in self.binlog if domain_of(c.origin) == domain_of(self.origin)]
        row = number + (WRONG_ROWS if self.is_wrong else SOURCE_ROWS)
        self.binlog.append(Commit(self.origin, own[-1].number + 1 if own else 1, row))

    def offset(self, commits):
        """No two servers' events begin at the same places."""
        return commits * _EVENT_BYTES + self.serial

    def first_missing(self, held):
        """Where in its binlog a replica with those commits begins, going by GTIDs. None if it is refused."""
        gtids, has = [commit[:2] for commit in self.binlog], {commit[:2] for commit in held}
        if not self.is_mariadb:
            return next((n for n, gtid in enumerate(gtids) if gtid not in has), len(gtids))
        domains = {domain_of(origin) for origin, _ in gtids}
        last = next((commit[:2] for commit in reversed(held) if domain_of(commit.origin) in domains), None)
        return 0 if last is None else gtids.index(last) + 1 if last in gtids else None

    def fingerprint(self):
        if not self.is_mariadb:
            return Fingerprint(server=self.id)
        commits, boot = count(history(self.binlog).position()), f"{self.serial}@{self.boot}"
        place = {"binlog": "binlog", "offset": self.offset(len(self.binlog))}
        return Fingerprint(server=self.id, boot=boot, **place, least=commits, most=commits)

    def answer(self, known, feed):
        gtids, places = history(self.binlog), (self._gtids_at(each) for each in (known, feed))
        return Answer(self.fingerprint(), gtids, gtids.position(), self.is_read_only, False, *places)

    def _gtids_at(self, place):
        commits, serial = divmod(place.offset if place else 0, _EVENT_BYTES)
        return history(self.binlog[:commits]).position() if serial == self.serial else None


def domain_of(origin):
    return origin.partition("-")[0]
