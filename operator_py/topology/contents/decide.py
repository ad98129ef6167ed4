"""The loop's part: it records drift, and removes the requests that have been answered. Pure."""

from operator_py.topology.contents import conversion
from operator_py.topology.snapshot import Member, Snapshot
from operator_py.topology.steps import Decision, Dismiss, News, Save, do


def step(cluster: Snapshot, primary: Member) -> Decision | None:
    recorded, drift = cluster.record.drift, conversion.drift_to_record(cluster, primary)
    if drift != recorded:
        new = [
            f"{name} {text}."
            for name, kinds in drift.items()
            for kind, text in kinds.items()
            if kind not in recorded.get(name, {})
        ]
        news = News("DataDiffers", " ".join(new), warning=True) if new else None
        return do(Save(cluster.record.but(drift=drift), news))
    answered = cluster.contents.answered if cluster.contents else ()
    return do(Dismiss(min(answered))) if answered else None
