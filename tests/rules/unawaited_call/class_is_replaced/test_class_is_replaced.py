import app


async def test_class_replaced_by_a_sync_one_is_left_alone(monkeypatch):
    monkeypatch.setattr(app, "Client", app.SyncClient)
    app.Client().send("x")
