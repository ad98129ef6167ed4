"""Takes today's date and some moments. Stores an order for each, and prints what date filters find."""

import json
import sys
from datetime import date, datetime

import django
from django.contrib.auth import get_user_model
from django.db.models import Count
from django.db.models.functions import ExtractHour, TruncDay, TruncMonth


def main(today, *moments):
    from shop.models import Order  # only once Django is set up

    customer, _ = get_user_model().objects.get_or_create(username="ada")
    for moment in moments:
        Order.objects.create(customer=customer, created=datetime.fromisoformat(moment), note="Grüße 🛒")

    def counted(part):
        groups = Order.objects.values_list(part("created")).annotate(Count("id"))
        return {str(value): count for value, count in groups}

    found = {
        "today": Order.objects.filter(created__date=date.fromisoformat(today)).count(),
        "sundays": Order.objects.filter(created__week_day=1).count(),
        "days": counted(TruncDay),
        "months": counted(TruncMonth),
        "hours": counted(ExtractHour),
        "notes": sorted(set(Order.objects.values_list("note", flat=True))),
    }
    print(json.dumps(found))


django.setup()
main(*sys.argv[1:])
