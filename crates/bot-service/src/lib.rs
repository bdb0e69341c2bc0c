//! The built-in opponents, and game review. It keeps no records. Internal to Turnstone.

mod account;
mod comparisons;
mod evaluations;
mod grpc;
mod opponent;
mod reviews;
mod waiting;
mod worker_pool;

use std::sync::Arc;

use turnstone_background::Tasks;
use turnstone_engine::Level;
use turnstone_rpc::{Mesh, mesh::Routes, services::bot_service};

use account::Account;
use reviews::Reviews;
use worker_pool::WorkerPool;

/// `threads` is the whole CPU budget, for moves and reviews together.
pub fn start(
    mesh: &Mesh,
    tasks: &Tasks,
    threads: usize,
    routes: &mut Routes,
) -> std::io::Result<()> {
    let workers = Arc::new(WorkerPool::start(threads)?);
    let accounts: Vec<_> = Level::ALL
        .map(|level| Arc::new(Account::new(mesh.clone(), level)))
        .into();
    for account in &accounts {
        opponent::start(account.clone(), workers.clone(), tasks);
    }
    bot_service::serve(
        routes,
        grpc::Handler {
            accounts,
            comparisons: comparisons::Comparisons::new(mesh.clone(), workers.clone()),
            evaluations: evaluations::Evaluations {
                mesh: mesh.clone(),
                workers: workers.clone(),
                waiting: Default::default(),
            },
            reviews: Reviews::new(mesh.clone(), workers),
        },
    );
    Ok(())
}
