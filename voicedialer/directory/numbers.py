"""Phone numbers: read as people write them, stored as E.164, and shown, spoken and dialled.

phonenumbers is imported where it is used: a North American directory loads without it.
"""

import re
from decimal import Decimal

from anyascii import anyascii

LONGEST_BARE_EXTENSION = 5
"""More digits than this, with no "x" before them, are more likely a number that lost some."""

_EXTENSION = ";ext="
_NORTH_AMERICAN = re.compile(r"(\+1|1)?[ .-]?\(?([2-9]\d\d)\)?[ .-]?(\d{3})[ .-]?(\d{4})", re.ASCII)
_ENDS_IN_EXTENSION = re.compile(
    r"(.*?)[\s,;(/-]*(?:extension|extn?|x|#)[\s.:=#]*(\d{1,10})[)#]?|(.{7,}?)[,;]+(\d{1,6})#?",
    re.IGNORECASE,
)
_WRAPPED = re.compile(r"""(?:tel:|'|=")?(.*?)"?""", re.IGNORECASE)
_WHOLE_FLOAT = re.compile(r"(\+?\d+|\d{1,3}(?:,\d{3})+)(?:[.,]00?)?")
_SCIENTIFIC = re.compile(r"\d(?:[.,](\d+))?e\+?(\d\d?)", re.IGNORECASE)
_DIALABLE = re.compile(r"\(?\+?[\d(][\d ()./-]*")
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d\d?([/.])\d\d?\1(?:19|20)\d\d")
_GROUPED = re.compile(r"\(?\d{3}\D+\d{3}\D+\d{4}")


class UnusableNumberError(ValueError):
    """The message is the reason, worded to follow the number."""


def parse(written: str, region: str) -> str:
    """E.164, E.164;ext=DIGITS, or the digits of an extension. No digit is ever made up."""
    plain = _NORTH_AMERICAN.fullmatch(written)
    if plain and (plain[1] == "+1" or region in ("US", "CA")):
        return f"+1{plain[2]}{plain[3]}{plain[4]}"
    text = _undo_spreadsheet(written)
    if parts := _ENDS_IN_EXTENSION.fullmatch(text):
        number, inside = (part for part in parts.groups() if part is not None)
        return f"{_e164(number, region)}{_EXTENSION}{inside}" if number else inside
    if text.isdigit() and len(text) <= LONGEST_BARE_EXTENSION:
        return text
    return _e164(text, region)


def parse_extension(written: str) -> str:
    if written.isascii() and written.isdigit() and len(written) <= 10:
        return written
    text = _undo_spreadsheet(written)
    if re.fullmatch(r"\d{1,3}[. ]\d{3}", text):  # Thousands, as much of Europe marks them.
        return text[:-4] + text[-3:]
    if parts := re.fullmatch(r"(?:extension|extn?|x|#)?[\s.:]*(\d{1,10})", text, re.IGNORECASE):
        return parts[1]
    raise UnusableNumberError("is not a run of up to ten digits")


def extension_of(number: str) -> str:
    """The digits to key once the number has answered, if any."""
    return number.partition(_EXTENSION)[2]


def _undo_spreadsheet(written: str) -> str:
    text = _WRAPPED.sub(r"\1", " ".join(anyascii(written).split()))
    if whole := _WHOLE_FLOAT.fullmatch(text):
        return whole[1].replace(",", "")
    if power := _SCIENTIFIC.fullmatch(text):
        value = Decimal(text.replace(",", "."))
        if len(power[1] or "") < int(power[2]) or value != int(value):
            raise UnusableNumberError(
                "has lost digits to a spreadsheet; format the column as text and enter it again"
            )
        return str(int(value))
    return text


def _e164(text: str, region: str) -> str:
    # phonenumbers would read any letters as keys, and turn "555-0100 old" into ten digits.
    if not _DIALABLE.fullmatch(text) or _DATE.fullmatch(text):
        raise UnusableNumberError("is not one phone number")
    import phonenumbers

    try:
        number = phonenumbers.parse(text, region, keep_raw_input=True)
    except phonenumbers.NumberParseException as error:
        long = error.error_type == error.TOO_LONG
        reason = "has too many digits" if long else "is not a phone number of any country"
        raise UnusableNumberError(reason) from None
    national = number.country_code_source == phonenumbers.CountryCodeSource.FROM_DEFAULT_COUNTRY
    foreign = f"; a number outside {region} needs its + and country code" if national else ""
    length = phonenumbers.is_possible_number_with_reason(number)
    if length == phonenumbers.ValidationResult.IS_POSSIBLE_LOCAL_ONLY:
        raise UnusableNumberError("has no area code")
    if length != phonenumbers.ValidationResult.IS_POSSIBLE:
        amount = "many" if length == phonenumbers.ValidationResult.TOO_LONG else "few"
        raise UnusableNumberError(f"has too {amount} digits{foreign}")
    # A number in an unknown range is taken only if its form shows that its start is intact.
    if number.country_code == 1:
        intact = not text.lstrip("(").startswith("0") and bool(_GROUPED.fullmatch(text))
        intact = intact or bool(_NORTH_AMERICAN.fullmatch(text))
    else:
        intact = text.lstrip("(").startswith("0")
    if national and not intact and not phonenumbers.is_valid_number(number):
        raise UnusableNumberError(f"is not a number in {region}, or has lost a digit{foreign}")
    return phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)


def shown(number: str, region: str) -> str:
    """As someone in the region would write it: "(214) 555-0100 ext. 12", "extension 4100"."""
    if not number.startswith("+"):
        return f"extension {number}"
    import phonenumbers

    outside, _, inside = number.partition(_EXTENSION)
    parsed = phonenumbers.parse(outside)
    at_home = parsed.country_code == phonenumbers.country_code_for_region(region)
    forms = phonenumbers.PhoneNumberFormat
    text = phonenumbers.format_number(parsed, forms.NATIONAL if at_home else forms.INTERNATIONAL)
    return f"{text} ext. {inside}" if inside else text


def spoken(number: str, region: str) -> str:
    """Digit by digit, with a pause after each group: "2 1 4, 5 5 5, 0 1 0 0, extension 1 2"."""
    words = {"": "", "+": "plus ", "ext. ": "extension ", "extension ": "extension "}
    groups = re.findall(r"(\+|ext\. |extension |)(\d+)", shown(number, region))
    return ", ".join(words[before] + " ".join(digits) for before, digits in groups)


def uri(number: str) -> str:
    """What the system's phone handler takes. The stored form is already that of RFC 3966."""
    return f"tel:{number}"
