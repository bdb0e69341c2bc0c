"""The second factor, with an authenticator that is not ours."""

import time

import pyotp
from turnstone import Client
from turnstone.v1 import login_pb2, player_pb2
from turnstone.v1.login_pb2_grpc import LoginServiceStub
from turnstone.v1.player_pb2_grpc import PlayerServiceStub

from harness import PASSWORD


def test_an_authenticator_reads_the_url_and_logs_in(server):
    with Client(server.url) as visitor:
        players = visitor.service(PlayerServiceStub)
        token = players.Register(player_pb2.RegisterRequest(name="ada", password=PASSWORD)).token
        with Client(server.url, token) as ada:
            logins = ada.service(LoginServiceStub)
            started = logins.StartSecondFactor(login_pb2.StartSecondFactorRequest(password=PASSWORD))
            app = pyotp.parse_uri(started.url)
            assert (app.issuer, app.name, app.secret) == ("Turnstone", "ada", started.secret)
            logins.ConfirmSecondFactor(login_pb2.ConfirmSecondFactorRequest(code=app.now()))
        request = player_pb2.LoginRequest(name="ada", password=PASSWORD, second_factor_code=app.at(time.time() + 30))
        assert players.Login(request).player.name == "ada"
