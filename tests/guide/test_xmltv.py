import gzip
import socket
from datetime import UTC, datetime

import pytest

from voicedialer.errors import VoiceDialerError
from voicedialer.guide import xmltv
from voicedialer.guide.loading import load_schedule

LISTINGS = """<?xml version="1.0" encoding="ISO-8859-1"?>{doctype}
<tv>
  <channel id="a"><display-name>Télé 1</display-name><display-name>101</display-name></channel>
  <programme channel="a" start="20260305210000 +0100" stop="20260305220000 +0100">
    <title>Météo &amp; co</title><category>News</category>
    <credits><director>A</director><actor role="x">B C</actor></credits>
  </programme>
  <programme channel="a" start="202603052100"><title>Late</title></programme>
  <programme channel="a" start="20260305183000 EST"><title>Later</title></programme>
  {more}
</tv>"""


def listings(doctype="", more=""):
    return LISTINGS.format(doctype=doctype, more=more).encode("latin-1")


def read(tmp_path, content):
    (tmp_path / "tv").write_bytes(content)
    return xmltv.read_xmltv(tmp_path / "tv")


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_zones_missing_stops_and_encodings(tmp_path, pack):
    schedule = read(tmp_path, pack(listings()))
    assert schedule.channels == {"Télé 1": ["Télé 1", "101"]}
    programmes = sorted(schedule.programmes, key=lambda p: p.start)
    assert [f"{p.title} {p.start:%H:%M%z}-{p.stop:%H:%M}" for p in programmes] == [
        "Météo & co 20:00+0000-21:00",
        "Late 21:00+0000-23:30",
        "Later 23:30+0000-00:30",
    ]
    assert (programmes[0].genres, programmes[0].actors) == (("News",), ("B C",))


def test_a_bad_programme_is_reported_and_the_rest_are_kept(tmp_path):
    bad = '<programme channel="a" start="20261345"><title>x</title></programme>'
    schedule = read(tmp_path, listings(more=bad))
    assert len(schedule.programmes) == 3
    assert "programme 4: '20261345' is not a time" in schedule.problems[0]


def test_an_outside_dtd_is_not_fetched(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        doctype = f'<!DOCTYPE tv SYSTEM "http://127.0.0.1:{server.getsockname()[1]}/xmltv.dtd">'
        assert len(read(tmp_path, listings(doctype)).programmes) == 3
        with pytest.raises(BlockingIOError):
            server.accept()


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "broken or cut short"),
        (listings()[:300], "broken or cut short"),
        (gzip.compress(listings())[:-30], "gzip file is damaged"),
        (b"<html></html>", "not XMLTV"),
        (b"<tv/>", "no programmes"),
        (b'<?xml version="1.0" encoding="nonsense"?><tv/>', "unknown encoding"),
        (listings('<!DOCTYPE tv [<!ENTITY a "aa">]>'), "entities"),
        (listings('<!DOCTYPE tv [<!ENTITY a SYSTEM "other.txt">]>'), "entities"),
        (b"<tv>" + b"<a>" * 50, "nested"),
        (gzip.compress(b"<tv>" + b" " * 2_000_000), "one entry is larger"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, content, cause):
    with pytest.raises(VoiceDialerError, match=cause):
        read(tmp_path, content)


@pytest.mark.parametrize("limit", ["MOST_BYTES", "MOST_PROGRAMMES"])
def test_an_oversized_file_is_refused(tmp_path, monkeypatch, limit):
    monkeypatch.setattr(xmltv, limit, 2)
    with pytest.raises(VoiceDialerError, match="than 2 "):
        read(tmp_path, listings())


@pytest.mark.parametrize(("year", "cause"), [(2027, "out of date"), (2025, "have not begun")])
def test_listings_for_another_time_say_how_to_browse_them(tmp_path, year, cause):
    read(tmp_path, listings())
    with pytest.raises(VoiceDialerError, match=f"{cause}.*--now 2026-03-05T20:00"):
        load_schedule(tmp_path / "tv", datetime(year, 1, 1, tzinfo=UTC))
