"""A PBX's side of a call, written out by hand so that it shares no fault with the service."""

import asyncio
import itertools
import re
import secrets
import struct
from dataclasses import dataclass

PATIENCE = 60
QUIET = {0: b"\xff" * 160, 8: b"\xd5" * 160}
KEYS_TYPE = 96


@dataclass
class Message:
    text: str

    @property
    def kind(self):
        """A request's method, or a response's status."""
        first, second = self.text.split()[:2]
        return int(second) if first == "SIP/2.0" else first

    @property
    def body(self):
        return self.text.partition("\r\n\r\n")[2]

    def all(self, name):
        return re.findall(rf"^{name}: *(.*)\r$", self.text, re.I | re.M)

    def __getitem__(self, name):
        return self.all(name)[0]


class Inbox(asyncio.DatagramProtocol):
    def __init__(self):
        self.items = []

    def datagram_received(self, data, source):
        self.items.append(data)


async def until(condition):
    async with asyncio.timeout(PATIENCE):
        while not (found := condition()):
            await asyncio.sleep(0.01)
    return found


class Phone:
    def __init__(self, service, host="127.0.0.1", transport="UDP", user="5551234"):
        self.service, self.host, self.transport, self.user = service, host, transport, user
        self.call_id, self.tag = secrets.token_hex(8), secrets.token_hex(4)
        self.to, self.target, self.routes = "<sip:dialer@pbx>", "sip:dialer@pbx", []
        self.law, self.muted, self.far_media = 0, False, None
        self._sequence, self._packets = itertools.count(1), itertools.count()
        self._signals, self._media, self._tasks = Inbox(), Inbox(), []
        self.heard = self._media.items

    async def open(self):
        bind = asyncio.get_running_loop().create_datagram_endpoint
        self._rtp, _ = await bind(lambda: self._media, (self.host, 0))
        if self.transport == "UDP":
            self._sip, _ = await bind(lambda: self._signals, (self.host, 0), self.service)
        else:
            reader, self._sip = await asyncio.open_connection(
                *self.service, local_addr=(self.host, 0)
            )
            self._tasks.append(asyncio.create_task(self._read(reader)))
        self.port = self._sip.get_extra_info("sockname")[1]
        self._tasks.append(asyncio.create_task(self._stream()))
        return self

    def close(self):
        for task in self._tasks:
            task.cancel()
        self._rtp.close()
        self._sip.close()

    def sdp(self, direction="sendrecv", laws="0 8", host=None):
        port = self._rtp.get_extra_info("sockname")[1]
        return (
            f"v=0\r\no=- 1 1 IN IP4 {self.host}\r\ns=-\r\nc=IN IP4 {host or self.host}\r\nt=0 0\r\n"
            f"m=audio {port} RTP/AVP {laws} {KEYS_TYPE}\r\n"
            f"a=rtpmap:{KEYS_TYPE} telephone-event/8000\r\na={direction}\r\n"
        )

    def write(self, method, body="", headers=None, sequence=None):
        via = f"SIP/2.0/{self.transport} {self.host}:{self.port}"
        lines = {
            "Via": f"{via};branch=z9hG4bK{secrets.token_hex(6)}",
            "Max-Forwards": "70",
            "From": f'"A <caller>" <sip:{self.user}@pbx>;tag={self.tag}',
            "To": self.to,
            "Call-ID": self.call_id,
            "CSeq": f"{sequence or next(self._sequence)} {method}",
            "Contact": f"<sip:{self.user}@{self.host}:{self.port};transport={self.transport}>",
            **({"Route": ", ".join(self.routes)} if self.routes else {}),
            **({"Content-Type": "application/sdp"} if body else {}),
            **(headers or {}),
            "Content-Length": len(body),
        }
        head = "".join(f"{name}: {value}\r\n" for name, value in lines.items())
        return Message(f"{method} {self.target} SIP/2.0\r\n{head}\r\n{body}")

    def send(self, message):
        data = message.text.encode() if isinstance(message, Message) else message
        (self._sip.sendto if self.transport == "UDP" else self._sip.write)(data)

    def received(self, kind):
        messages = (Message(data.decode()) for data in self._signals.items)
        return [message for message in messages if message.kind == kind]

    async def expect(self, fits):
        """Take the first message that has this kind, or that fits."""

        def take():
            for data in self._signals.items:
                message = Message(data.decode())
                if fits(message) if callable(fits) else message.kind == fits:
                    self._signals.items[:] = [each for each in self._signals.items if each != data]
                    return message
            return None

        return await until(take)

    async def ask(self, request):
        self.send(request)
        return await self.expect(
            lambda got: (
                isinstance(got.kind, int) and got.kind >= 200 and got["CSeq"] == request["CSeq"]
            )
        )

    async def request(self, method, body="", headers=None):
        return await self.ask(self.write(method, body, headers))

    async def invite(self, sdp=None, headers=None):
        response = await self.request("INVITE", self.sdp() if sdp is None else sdp, headers)
        if response.kind == 200:
            self.acknowledge(response, self.sdp() if sdp == "" else "")
        return response

    def acknowledge(self, response, sdp=""):
        self.to, self.target = response["To"], response["Contact"].strip("<>")
        self.routes = self.routes or response.all("Record-Route")[::-1]
        host, port = re.search(r"c=IN IP4 (\S+).*m=audio (\d+)", response.body, re.S).groups()
        self.far_media = (host, int(port))
        self.send(self.write("ACK", sdp, sequence=response["CSeq"].split()[0]))

    def reply(self, request, status, extra=""):
        names = ("Via", "From", "To", "Call-ID", "CSeq")
        head = "".join(f"{name}: {value}\r\n" for name in names for value in request.all(name))
        self.send(Message(f"SIP/2.0 {status} Because\r\n{head}{extra}Content-Length: 0\r\n\r\n"))

    async def take(self, method, status=200):
        request = await self.expect(method)
        self.reply(request, status)
        return request

    async def notify(self, status, event="refer"):
        headers = {"Event": event, "Content-Type": "message/sipfrag;version=2.0"}
        return await self.request("NOTIFY", f"SIP/2.0 {status} Because\r\n", headers)

    async def inform(self, keys):
        for key in keys:
            body = f"Signal={key}\r\nDuration=160\r\n"
            await self.request("INFO", body, {"Content-Type": "application/dtmf-relay"})

    def press(self, keys):
        for key in keys:
            timestamp = 160 * next(self._packets)
            for flags in (0x0A, 0x8A, 0x8A, 0x8A):
                event = struct.pack("!BBH", "0123456789*#".index(key), flags, 800)
                self.send_media(rtp(KEYS_TYPE, timestamp, event))

    def send_media(self, data):
        self._rtp.sendto(data, self.far_media)

    async def hear(self, packets):
        """Wait for so many more packets, which tells that the call is alive."""
        wanted = len(self.heard) + packets
        await until(lambda: len(self.heard) >= wanted)
        return self.heard[-packets:]

    async def _stream(self):
        """Send a quiet packet for each one that comes, so that load on the machine is no outage."""
        sent = 0
        while True:
            while self.far_media and sent < len(self.heard) + 25:
                sent += 1
                if not self.muted:
                    self.send_media(rtp(self.law, 160 * sent, QUIET[self.law]))
            await asyncio.sleep(0.02)

    async def _read(self, reader):
        while not reader.at_eof():
            head = await reader.readuntil(b"\r\n\r\n")
            length = int(Message(head.decode())["Content-Length"])
            self._signals.items.append(head + await reader.readexactly(length))


def rtp(payload_type, timestamp, payload, source=7):
    sequence = timestamp // 160 & 0xFFFF
    return struct.pack("!BBHII", 0x80, payload_type, sequence, timestamp, source) + payload
