"""The embedded phone: the app's real code on Robolectric, under a model of Android's system services."""

from dshm_e2e.phone.embedded.process.image import prepare

__all__ = ["prepare"]
