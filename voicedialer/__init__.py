"""An offline voice dialer. The Python interface is in `voicedialer.api`."""
