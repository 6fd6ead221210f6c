"""All that is worked out once from a directory, and shared by the calls made to it."""

from voicedialer.dialer.belief import Belief
from voicedialer.dialer.callees import Callees
from voicedialer.directory.listings import Directory
from voicedialer.errors import VoiceDialerError
from voicedialer.language.calibration import Calibration
from voicedialer.language.expecting import Expecting
from voicedialer.language.understanding import Understanding


class Domain:
    def __init__(self, directory: Directory, calibration: Calibration) -> None:
        if not len(directory):
            raise VoiceDialerError("the directory has no listings that callers may reach")
        self.directory, self.calibration = directory, calibration
        self.understanding = understanding = Understanding(directory, calibration)
        self.expecting = Expecting(understanding)
        topics = (understanding.places, understanding.departments)
        self.callees = Callees(directory, *topics, calibration.calls)
        self.prior = Belief.prior(self.callees)
