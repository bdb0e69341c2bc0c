use std::sync::Arc;

use turnstone_api::v1;
use turnstone_domain::{Result, proto_duration};
use turnstone_rpc::{Request, services::vacation_service::*};

use super::{Agenda, Vacation, Vacations, review::Change, store};
use crate::game_time::Now;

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

impl Vacations {
    async fn change<T>(
        &self,
        request: &Request<T>,
        change: Change,
    ) -> Result<Option<v1::Vacation>> {
        let player = request.player()?;
        let now = self.time.now_from_database().await?;
        let review = self.review(player, now.game, now).await?;
        Ok(message(&review.run(Some(change)).await?, now))
    }
}

impl VacationService for Vacations {
    async fn get_vacation(&self, request: GetVacation) -> Reply<GetVacation> {
        let player = request.player()?;
        let allowance = self.allowance(player).await?;
        let vacation = store::vacation(&self.database, player, allowance).await?;
        Ok(v1::GetVacationResponse {
            vacation: message(&vacation, self.time.now().await?),
        })
    }

    async fn start_vacation(&self, request: StartVacation) -> Reply<StartVacation> {
        let vacation = self.change(&request, Arc::new(Agenda::start)).await?;
        Ok(v1::StartVacationResponse { vacation })
    }

    async fn stop_vacation(&self, request: StopVacation) -> Reply<StopVacation> {
        let vacation = self.change(&request, Arc::new(Agenda::stop)).await?;
        Ok(v1::StopVacationResponse { vacation })
    }

    async fn update_vacation(&self, request: UpdateVacation) -> Reply<UpdateVacation> {
        let wanted = request.start_automatically;
        let update = move |Agenda { vacation, .. }: &mut Agenda| {
            vacation.starts_automatically = wanted.unwrap_or(vacation.starts_automatically);
            Ok(())
        };
        let vacation = self.change(&request, Arc::new(update)).await?;
        Ok(v1::UpdateVacationResponse { vacation })
    }
}
