//! Routes and crowds.

mod crossing;
mod on_dodgy;
mod routes;

pub fn run() -> enfilade::Result<()> {
    routes::run()?;
    crossing::run()
}
