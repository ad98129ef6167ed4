"""Django's migrations and date filters, in a zone that is not UTC."""

import json
import os
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime, time
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest

from tests.e2e.applications import members

pytestmark = [pytest.mark.cluster, pytest.mark.long]

ZONE = ZoneInfo("America/New_York")
# Each is on another day than in UTC, or next to a change of daylight saving time.
MOMENTS = ["2024-03-01T03:30Z", "2024-03-10T06:30Z", "2024-03-10T07:30Z", "2024-11-04T04:30Z"]


class Shop:
    def __init__(self, login):
        self.environment = os.environ | {f"DB_{key.upper()}": value for key, value in login.items()}
        self.environment["DJANGO_SETTINGS_MODULE"] = "shop.settings"
        self.today, self.orders = datetime.now(ZONE).date(), []

    def run(self, *arguments):
        command, options = [sys.executable, "-m", *arguments], {"capture_output": True, "text": True}
        result = subprocess.run(
            command, cwd=Path(__file__).parent, env=self.environment, timeout=600, **options
        )
        assert result.returncode == 0, result.stderr
        return result.stdout

    def takes_orders_and_finds_them_by_date(self):
        late_today = datetime.combine(self.today, time(23, 30), ZONE)
        new = [datetime.now(UTC), late_today, *map(datetime.fromisoformat, MOMENTS)]
        self.orders += [moment.astimezone(ZONE) for moment in new]
        found = json.loads(self.run("shop", str(self.today), *(moment.isoformat() for moment in new)))
        days = [datetime.combine(moment.date(), time(), ZONE) for moment in self.orders]
        assert found == {
            "today": sum(day.date() == self.today for day in days),
            "sundays": sum(day.isoweekday() == 7 for day in days),
            "days": Counter(map(str, days)),
            "months": Counter(str(day.replace(day=1)) for day in days),
            "hours": Counter(str(moment.hour) for moment in self.orders),
            "notes": ["Grüße 🛒"],
        }


def test_django_migrates_and_filters_by_date_after_a_scale_out_and_a_failover(server, login):
    shop = Shop(login)
    shop.run("django", "migrate")
    shop.takes_orders_and_finds_them_by_date()

    members.scale_out(server)
    shop.takes_orders_and_finds_them_by_date()
    summer = "SELECT CONVERT_TZ('2024-07-01 12:00', 'UTC', 'America/New_York') = '2024-07-01 08:00'"
    server.await_rows(summer, [(1,)])

    members.fail_over(server)
    shop.run("django", "migrate", "--check")
    shop.run("django", "migrate", "shop", "0001")
    shop.run("django", "migrate")
    server.sql("UPDATE shop_order SET note = 'Grüße 🛒'")  # which going back has dropped
    shop.takes_orders_and_finds_them_by_date()
    members.members_agree(server)
