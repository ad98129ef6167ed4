"""What the ConfigMap `N-state` knows of a server. It binds nobody once the data that it describes is gone."""

from dataclasses import dataclass, field

from operator_py.api.names import Names
from operator_py.api.record import Record
from operator_py.api.settings import RECORD_KEY, SETTINGS_KEY, Settings
from operator_py.api.versions import series_of
from operator_py.kube.objects import CONFIG_MAP, STATEFUL_SET, dig
from operator_py.plan.pods import PODS_KEY, Pods
from operator_py.plan.survey import Survey
from operator_py.plan.volumes import data_claims, may_hold_data


@dataclass(frozen=True)
class Stored:
    has_data: bool = False
    settings: Settings | None = None
    pods: Pods | None = None
    record: Record = field(default_factory=Record)

    @classmethod
    def read(cls, names: Names, found: Survey) -> "Stored":
        if not (any(map(may_hold_data, data_claims(names, found))) or found.get(STATEFUL_SET, names.server)):
            return cls()
        entries = dig(found.get(CONFIG_MAP, names.of("state")), "data", {})
        settings = Settings.model_validate_json(entries[SETTINGS_KEY]) if SETTINGS_KEY in entries else None
        return cls(
            has_data=True,
            settings=settings,
            pods=Pods.model_validate_json(entries[PODS_KEY]) if PODS_KEY in entries else None,
            record=Record.model_validate_json(entries.get(RECORD_KEY, "{}")).for_data(settings),
        )

    @property
    def proven(self) -> Settings | None:
        """Until a primary has run with them, the settings may be a wrong guess that must stay correctable."""
        return self.settings if self.record.primary else None

    @property
    def running_version(self) -> str:
        """The primary's. Empty if there has been none."""
        if not (self.settings and self.record.primary):
            return ""
        earlier = self.settings.earlier
        return self.record.primary.version or (earlier.series if earlier else self.settings.version)

    @property
    def running_series(self) -> str:
        return series_of(self.running_version)
