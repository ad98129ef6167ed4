"""A stock MediaWiki, whose search index asks for MyISAM."""

import pytest

from tests.e2e.applications import members
from tests.e2e.applications.mediawiki import Wiki

pytestmark = [pytest.mark.cluster, pytest.mark.long]

PAGES = {
    "Aardvark": "It digs for termites, far from the [[Beaver]].",
    "Beaver": "It builds dams. [[Category:Rodents]]",
    "Capybara": "Größer than the [[Beaver]], it eats no termites. [[Category:Rodents]]",
}


def finds(server, word, titles):
    """By the query of MediaWiki's own search, on every member."""
    search = f"""SELECT page_title FROM page JOIN searchindex ON page_id = si_page
    WHERE MATCH (si_text) AGAINST ('+{word}' IN BOOLEAN MODE) ORDER BY 1"""
    server.await_rows(search, [(title.encode(),) for title in titles])


def test_mediawiki_installs_and_keeps_every_row_through_a_scale_out_and_a_failover(server, login, tmp_path):
    wiki = Wiki(tmp_path, login)
    wiki.install()
    wiki.edit("Aardvark", PAGES["Aardvark"])
    finds(server, "termites", ["Aardvark"])

    members.scale_out(server)
    wiki.edit("Beaver", PAGES["Beaver"])
    members.members_agree(server)

    members.fail_over(server)
    wiki.edit("Capybara", PAGES["Capybara"])
    assert {title: wiki.text_of(title) for title in PAGES} == PAGES
    finds(server, "termites", ["Aardvark", "Capybara"])
    server.await_rows("SELECT cat_title, cat_pages FROM category", [(b"Rodents", 2)])
    members.members_agree(server)
