use tonic::{Request, Response};
use turnstone_api::v1::{self, vacation_service_server::VacationService};
use turnstone_domain::{Result, proto_duration};
use turnstone_rpc::{Caller, Reply};

use crate::{
    Games,
    game_time::Now,
    vacation::{Agenda, Vacation, store},
};

fn message(vacation: &Vacation, now: Now) -> Option<v1::Vacation> {
    let absence = vacation.absence.filter(|absence| absence.until > now.game);
    Some(v1::Vacation {
        active: absence.is_some(),
        end_time: absence.map(|absence| now.real_time_of(absence.until).into()),
        remaining: Some(proto_duration(vacation.remaining(now.game, now))),
        allowance: Some(proto_duration(vacation.allowance)),
        start_automatically: vacation.starts_automatically,
        started_automatically: absence.is_some_and(|absence| absence.is_automatic),
    })
}

impl Games {
    async fn change_vacation(
        &self,
        caller: Caller,
        wish: impl FnOnce(&mut Agenda) -> Result<()> + Send + 'static,
    ) -> Result<Option<v1::Vacation>> {
        let now = self.time.now_from_database().await?;
        Ok(message(
            &self
                .review_vacation(caller.player, now.game, now, wish)
                .await?,
            now,
        ))
    }
}

#[tonic::async_trait]
impl VacationService for Games {
    async fn get_vacation(
        &self,
        request: Request<v1::GetVacationRequest>,
    ) -> Reply<v1::GetVacationResponse> {
        let player = Caller::of(&request)?.player;
        let vacation = store::vacation(
            &self.context.database,
            player,
            self.allowance(player).await?,
        )
        .await?;
        Ok(Response::new(v1::GetVacationResponse {
            vacation: message(&vacation, self.time.now().await?),
        }))
    }

    async fn start_vacation(
        &self,
        request: Request<v1::StartVacationRequest>,
    ) -> Reply<v1::StartVacationResponse> {
        let vacation = self
            .change_vacation(Caller::of(&request)?, Agenda::start)
            .await?;
        Ok(Response::new(v1::StartVacationResponse { vacation }))
    }

    async fn stop_vacation(
        &self,
        request: Request<v1::StopVacationRequest>,
    ) -> Reply<v1::StopVacationResponse> {
        let vacation = self
            .change_vacation(Caller::of(&request)?, Agenda::stop)
            .await?;
        Ok(Response::new(v1::StopVacationResponse { vacation }))
    }

    async fn update_vacation(
        &self,
        request: Request<v1::UpdateVacationRequest>,
    ) -> Reply<v1::UpdateVacationResponse> {
        let wanted = request.get_ref().start_automatically;
        let update = move |Agenda { vacation, .. }: &mut Agenda| {
            vacation.starts_automatically = wanted.unwrap_or(vacation.starts_automatically);
            Ok(())
        };
        let vacation = self.change_vacation(Caller::of(&request)?, update).await?;
        Ok(Response::new(v1::UpdateVacationResponse { vacation }))
    }
}
