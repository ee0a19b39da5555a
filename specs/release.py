"""The version of the code that runs. The metadata of an editable install keeps that of the day it was installed."""

VERSION = "0.2.0"
