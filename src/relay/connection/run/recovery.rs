//! What follows a run that did not get as far as executing.

use std::time::Instant;

use super::{Cause, Run, Stage};
use crate::relay::connection::inbound::{Reply, status_in};
use crate::relay::connection::job::{self, RELEASE, ROLLBACK_TO};
use crate::relay::connection::{Output, Phase, Relay};
use crate::relay::policy::Verdict;
use crate::relay::protocol::{FromServer, report};
use crate::{Error, Reason, TransactionStatus};

/// Fails on purpose, with a text that explains itself in the server's log.
const FAIL: &str =
    "SELECT 'pg_parameterize: failing the transaction of an interrupted query'::pg_catalog.bool";

/// What comes after rolling back to the savepoint.
#[derive(Clone, Copy)]
pub(in crate::relay::connection) enum Recovery {
    /// The client's original is sent, as of this time.
    FallBack(Instant),
    /// The client has its error. Its transaction is failed too, since an error that only aborted
    /// our savepoint would leave it holding the locks that it took earlier.
    Fail,
}

impl Relay {
    pub(super) fn recover(&mut self, run: Run, status: TransactionStatus, output: &mut Output<'_>) {
        let now = output.now.unwrap_or(run.sent_at);
        let has_savepoint = run.is_in_block && status == TransactionStatus::Failed;
        let (recovery, sql) = match run.stage {
            Stage::Failed(cause) => {
                self.drop_what_failed(&run, cause, now);
                if !has_savepoint {
                    return self.fall_back(status, now, output);
                }
                (Recovery::FallBack(now), format!("{ROLLBACK_TO}; {RELEASE}"))
            }
            stage => {
                // The server may have analysed it anew, under settings that no guard has checked.
                if !run.proof.dependencies.settings.is_empty() {
                    self.statements.remove(run.slot);
                }
                if stage != Stage::Interrupted || !has_savepoint {
                    self.on_ready(status);
                    return self.finish(output);
                }
                (Recovery::Fail, format!("{ROLLBACK_TO}; {RELEASE}; {FAIL}"))
            }
        };
        self.writer(output.to_server).query(&sql, job::RECOVER);
        self.unnamed.on_query();
        self.phase = Phase::Recovering(recovery);
    }

    fn drop_what_failed(&mut self, run: &Run, cause: Cause, now: Instant) {
        if let (Cause::Resources, Some(prepared)) = (cause, self.statements.get(run.slot)) {
            prepared.back_out(Verdict::Simple(Reason::ServerMemory), now, &self.config);
        }
        if let Some(prepared) = self.statements.get(run.slot).filter(|_| cause == Cause::Proof) {
            prepared.standing.outdate(prepared.proven_at);
        }
        self.statements.strike(run.slot);
        match cause {
            Cause::Proof => self.statements.remove_proof(&run.proof),
            Cause::Deallocated => self.statements.clear(),
            Cause::Bind | Cause::Resources | Cause::NoTransaction => {}
        }
        self.prediction.session.doubt();
    }

    pub(in crate::relay::connection) fn on_recovery_reply(
        &mut self,
        reply: Reply<'_>,
        output: &mut Output<'_>,
    ) -> Result<(), Error> {
        let Phase::Recovering(recovery) = self.phase else { return Ok(()) };
        match (reply.kind, recovery) {
            // A cancel that lands here is the answer to the client's query.
            (FromServer::ErrorResponse, Recovery::FallBack(_)) => {
                self.phase = Phase::Recovering(Recovery::Fail);
                (output.to_client)(reply.bytes);
            }
            (FromServer::ErrorResponse, Recovery::Fail)
                if report::is_about_the_connection(reply.bytes) =>
            {
                (output.to_client)(reply.bytes);
            }
            (FromServer::ReadyForQuery, Recovery::FallBack(since)) => {
                self.fall_back(status_in(reply.bytes)?, output.now.unwrap_or(since), output);
            }
            (FromServer::ReadyForQuery, Recovery::Fail) => {
                self.on_ready(status_in(reply.bytes)?);
                self.finish(output);
            }
            _ => {}
        }
        Ok(())
    }

    fn fall_back(&mut self, status: TransactionStatus, now: Instant, output: &mut Output<'_>) {
        self.on_ready(status);
        self.held.clear();
        self.phase = Phase::Passing;
        // This counts the query, but must not end a wait that a pipeline has been put through.
        let was_kept_waiting = self.was_kept_waiting;
        self.dispatch(Some(Reason::Fallback), now, output.to_server);
        self.was_kept_waiting = was_kept_waiting;
    }
}
