//! Reads replies of a real apiserver, shows them as structs, and converts each between protobuf
//! and JSON with the server's own bytes.

use std::error::Error;

use kubewire::api::authentication::v1::TokenRequest;
use kubewire::api::authorization::v1::SubjectAccessReview;
use kubewire::api::batch::v1::Job;
use kubewire::api::rbac::v1::ClusterRoleList;
use kubewire::api::resource::v1::ResourceClaimList;
use kubewire::{Resource, json, protobuf};

fn main() -> Result<(), Box<dyn Error>> {
    let review: SubjectAccessReview = convert("subjectaccessreview")?;
    println!("{:#?}\n{:#?}", review.spec, review.status);

    let claims: ResourceClaimList = convert("resourceclaims")?;
    for claim in &claims {
        println!("{:#?}", claim.status);
    }

    // The token is made up. `Debug` hides it all the same.
    let request: TokenRequest = convert("tokenrequest")?;
    println!("{:#?}\n{:#?}", request.spec, request.status);

    let job: Job = convert("job")?;
    println!("{:#?}", job.status);

    let page: ClusterRoleList = convert("clusterroles-page")?;
    println!("{:#?}", page.metadata);
    Ok(())
}

/// Reads one reply in both formats, and checks each against the other.
fn convert<R: Resource>(name: &str) -> Result<R, Box<dyn Error>> {
    let captures = concat!(env!("CARGO_MANIFEST_DIR"), "/testdata/captures");
    let server_protobuf = std::fs::read(format!("{captures}/{name}.pb"))?;
    let server_json = std::fs::read(format!("{captures}/{name}.json"))?;
    let object: R = protobuf::from_slice(&server_protobuf)?;

    println!("\n== {} of {} ==", R::KIND, R::API_VERSION);
    check("protobuf -> JSON", &json::to_vec(&object), &server_json)?;
    check("protobuf -> protobuf", &protobuf::to_vec(&object), &server_protobuf)?;

    // The way back ends in JSON, since JSON has dropped the spaces that raw JSON has in protobuf.
    let from_json: R = json::from_slice(&server_json)?;
    let through_protobuf: R = protobuf::from_slice(&protobuf::to_vec(&from_json))?;
    check("JSON -> protobuf -> JSON", &json::to_vec(&through_protobuf), &server_json)?;
    Ok(object)
}

fn check(conversion: &str, ours: &[u8], servers: &[u8]) -> Result<(), String> {
    if ours != servers {
        return Err(format!("{conversion}: the bytes differ from the server's"));
    }
    println!("{conversion:<25} the server's {} bytes", ours.len());
    Ok(())
}
