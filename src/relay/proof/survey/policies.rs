//! The part of a survey that follows row security.

use super::{Survey, columns, number};
use crate::Reason;
use crate::relay::proof::sql::{Answer, EQUALS, has_value, oid_array};

impl Survey {
    /// Which policies apply is decided during analysis, and a change of membership does not make
    /// the server decide again.
    pub(super) fn follow_policies(&mut self, secured: &[u32]) {
        if secured.is_empty() {
            return;
        }
        self.assert_role();
        self.follow_references("pg_policy", "polrelid", secured);
        self.measure("pg_policy", "concat(polqual, polwithcheck)", "polrelid", secured);
        self.ask(
            Survey::read_policy_roles,
            format!(
                "SELECT role, pg_has_role(role, 'USAGE') FROM pg_policy, unnest(polroles) role \
                 WHERE polrelid = ANY ({}) AND role <> 0",
                oid_array(secured)
            ),
        );
    }

    fn read_policy_roles(&mut self, answer: &Answer) -> Result<(), Reason> {
        for row in answer {
            let [role, is_member] = columns(row)?;
            let role: u32 = number(role)?;
            let membership = format!("pg_catalog.pg_has_role({role}::pg_catalog.oid, 'USAGE')");
            self.assert(has_value(&membership, is_member, "bool"));
        }
        Ok(())
    }

    /// Behind a view, the policies are chosen for its owner. Call once all relations are known.
    pub(super) fn reach_owners_of_views(&mut self) -> Result<(), Reason> {
        let secured = std::mem::take(&mut self.relations.secured);
        if secured.is_empty() || self.relations.views.is_empty() {
            return Ok(());
        }
        let (views, secured) = (oid_array(&self.relations.views), oid_array(&secured));
        let sql = format!(
            "SELECT oid, rolsuper OR rolbypassrls, role, pg_has_role(oid, role, 'USAGE') \
             FROM pg_roles, (SELECT relowner FROM pg_class WHERE oid = ANY ({secured}) UNION \
                 SELECT unnest(polroles) FROM pg_policy WHERE polrelid = ANY ({secured})) r (role) \
             WHERE oid IN (SELECT relowner FROM pg_class WHERE oid = ANY ({views})) AND role <> 0"
        );
        self.ask(Survey::read_owners_of_views, sql);
        self.assert_fresh_snapshots()
    }

    fn read_owners_of_views(&mut self, answer: &Answer) -> Result<(), Reason> {
        for row in answer {
            let [owner, is_exempt, role, is_member] = columns(row)?;
            let (owner, role): (u32, u32) = (number(owner)?, number(role)?);
            let exemption = format!(
                "(SELECT rolsuper OR rolbypassrls FROM pg_catalog.pg_roles \
                 WHERE oid {EQUALS} '{owner}')"
            );
            self.assert(has_value(&exemption, is_exempt, "bool"));
            let membership = format!(
                "pg_catalog.pg_has_role({owner}::pg_catalog.oid, {role}::pg_catalog.oid, 'USAGE')"
            );
            self.assert(has_value(&membership, is_member, "bool"));
        }
        Ok(())
    }
}
