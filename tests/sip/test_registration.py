"""Against a real Kamailio."""

from pathlib import Path

import pytest

from tests.sip.peers import kamailio
from tests.sip.phone import until


@pytest.fixture
def pbx(tmp_path):
    with kamailio(Path(__file__).with_name("registrar.cfg"), tmp_path) as program:
        yield program


@pytest.mark.parametrize("transport", ["udp", "tcp"])
async def test_it_registers_takes_a_call_renews_and_withdraws(closed_office, pbx, transport):
    await closed_office.start(
        registrar=f"127.0.0.1:{pbx.port}",
        registrar_transport=transport,
        registration_seconds=2,
        username="dialer",
        password="open-sesame",
    )
    await until(lambda: pbx.output.count(f"registered for 2 seconds over {transport}") >= 2)
    assert closed_office.service.ailment() is None
    phone = await closed_office.call(service=("127.0.0.1", pbx.port))
    closed_office.service.stop()
    await until(lambda: "registered for 0 seconds" in pbx.output)
    phone.press("1#")
    refer = await phone.take("REFER", 202)
    assert refer["Refer-To"] == f"<sip:+12145550100@127.0.0.1:{pbx.port}>"
    await phone.notify(200)
    await phone.take("BYE")


async def test_a_wrong_password_is_reported_but_not_shown(closed_office, pbx, caplog):
    caplog.set_level("DEBUG")
    await closed_office.start(registrar=f"127.0.0.1:{pbx.port}", password="open-barley")
    await until(lambda: "check sip.username and sip.password" in caplog.text)
    assert closed_office.service.ailment() == "not registered"
    assert "open-barley" not in caplog.text
