"""Django's own models, managers and cache, and `sync_to_async` as a decorator."""

from asgiref.sync import async_to_sync, sync_to_async
from django.contrib.auth import get_user_model
from django.contrib.auth.models import User
from django.core.cache import cache
from django.db import models
from django.test import TransactionTestCase


class Sealed(models.Manager):
    pass


class Crate(models.Model):
    sealed = Sealed()

    def aexists(self):
        return True


@sync_to_async
def make_crate():
    Crate.objects.create()


@sync_to_async(thread_sensitive=False)
def wipe():
    Crate.objects.all().delete()


class CrateTest(TransactionTestCase):
    async def test_dropped_async_forms_are_reported(self):
        User.objects.acreate_user("ann")  # expect: unawaited-call
        get_user_model().objects.filter(pk=1).adelete()  # expect: unawaited-call
        Crate.sealed.exclude(pk=1).aupdate(lid=1)  # expect: unawaited-call
        crate = await Crate.objects.aget(pk=1)
        crate.arefresh_from_db()  # expect: unawaited-call
        cache.aset("lid", 1)  # expect: unawaited-call
        make_crate()  # expect: unawaited-call
        wipe()  # expect: unawaited-call
        self.async_client.force_login(crate)
        assert Crate().aexists()

    def test_sync_forms_are_left_alone(self):
        Crate.objects.create().save()
        self.client.post("/crates/")
        cache.set("lid", 1)
        async_to_sync(make_crate)()


async def test_request_of_the_async_client_fixture_must_be_awaited(async_client):
    async_client.get("/")  # expect: unawaited-call
