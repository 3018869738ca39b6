//! `profiles`, `identify`, `explain`, `cost` and `bench`.

use serde_json::json;

use crate::{Desk, unary};

fn quantize() -> Desk {
    Desk::with(&unary("tfl.quantize", "tensor<2xf32>", "tensor<2x!quant.uniform<i8:f32, 0.1:3>>"))
}

#[test]
fn the_three_kernel_sets_disagree() {
    let desk = quantize();
    for (profile, result) in [("reference", "[4, 6]"), ("optimized", "[4, 5]"), ("xnnpack", "[3, 5]")] {
        desk.sh(&format!("goldbit run f.mlir --input=0.05,0.25 --profile {profile}")).exits(0, &[result]);
    }
    let found = desk.json("goldbit diff f.mlir --profiles reference,xnnpack --input=0.05,0.25 --json");
    assert_eq!(
        (&found["functions"][0]["ops"][0]["op"], &found["functions"][0]["ops"][0]["differing"]),
        (&json!("tfl.quantize"), &json!(2))
    );
    let explained = desk.json("goldbit explain f.mlir --value %0 --at 0 --input=0.05,0.25 --json");
    let results: Vec<_> =
        explained["profiles"].as_array().unwrap().iter().map(|profile| profile["result"].as_str().unwrap()).collect();
    assert_eq!(results[..3], ["4", "4", "3"]);
    desk.sh("goldbit explain f.mlir --value %0 --at 2").exits(2, &["no element"]);
}

#[test]
fn profile_files_are_checked() {
    let desk = quantize();
    for (text, message) in [
        ("base = \"fast\"", "expected one of reference"),
        ("[quantize]\ntypo = \"x\"", "no rule `quantize.typo`"),
        ("base = ", "p.toml"),
        ("", "the profile is empty"),
    ] {
        desk.write("p.toml", text);
        desk.sh("goldbit run f.mlir --profile p.toml").exits(2, &[message]);
    }
}

/// Enough elements for each pair of roundings to differ on some.
fn layers() -> Desk {
    let desk = Desk::new();
    desk.write("f.mlir", desk.text("dense.mlir").replace("tensor<4x", "tensor<4096x"));
    desk.ok("goldbit run f.mlir --save-inputs x.npz --output y.npz");
    desk
}

#[test]
fn identify_finds_a_profile_a_changed_rule_and_a_bug() {
    let desk = layers();
    let line = "goldbit identify f.mlir --inputs x.npz --against device --json --write-profile found.toml";
    desk.ok("goldbit run f.mlir --inputs x.npz --profile xnnpack --dump device");
    assert_eq!((&desk.json(line)["profile"], &desk.json(line)["unexplained"]), (&json!("xnnpack"), &json!([])));

    desk.write("device.toml", "base = \"xnnpack\"\nfully_connected.int8 = \"double\"");
    desk.ok("goldbit run f.mlir --inputs x.npz --profile device.toml --dump device");
    assert_eq!(desk.json(line)["unexplained"], json!([]));
    desk.ok("goldbit run f.mlir --inputs x.npz --profile found.toml --dump again && diff -r device again");

    let mut hidden = desk.read("device/hidden.npy");
    hidden[500] ^= 4;
    desk.write("device/hidden.npy", hidden);
    let found = desk.sh(line).exits(1, &[]).json();
    assert_eq!((&found["unexplained"][0]["value"], &found["unexplained"][0]["faults"]), (&json!("%hidden"), &json!(1)));
}

#[test]
fn explain_shows_the_accumulator() {
    // x = 1 is stored as 64, and the first row of weights sums to 186: 64 · 186 = 11904, and the bias is 4000.
    Desk::new()
        .sh("goldbit explain dense.mlir --value %hidden --at 0,0 --input=1")
        .exits(0, &["11904", "4000", "reference gives 66"]);
}

#[test]
fn explain_follows_the_mode() {
    // The same sum in floats: 186 / 128 + 4000 / 8192 = 1.94140625, which is 194.14 steps of 0.01.
    let desk = Desk::new();
    let line = "goldbit explain dense.mlir --value %hidden --at 0,0 --input=1 --mode";
    desk.sh(&format!("{line} float")).exits(0, &["1.453125", "reference gives 1.9414063"]);
    desk.sh(&format!("{line} simulated")).exits(0, &["1.453125", "194.140625", "reference gives 66"]);
}

#[test]
fn cost_counts_work_and_crossings() {
    let desk = Desk::new();
    let tagged = desk
        .text("dense.mlir")
        .replace("{qtype = !input", "{tac.device = \"CPU\", qtype = !input")
        .replace("{fused_", "{tac.device = \"GPU\", fused_");
    desk.write("f.mlir", tagged);
    let found = &desk.json("goldbit cost f.mlir --json")["functions"][0];
    let layer = &found["ops"][1];
    assert_eq!(
        (&layer["macs"], &layer["bytes"], &layer["device"]),
        (&json!(4 * 3 * 4), &json!(16 + 12 + 12 + 12), &json!("GPU"))
    );
    assert_eq!(found["by_device"]["GPU"]["macs"], 48 + 24);
    assert_eq!(found["transfers"], json!([{"from": "CPU", "to": "GPU", "bytes": 16}]));
}

#[test]
fn bench_has_a_baseline_and_a_trace() {
    let desk = Desk::new();
    desk.ok("goldbit bench dense.mlir --seconds 0 --json --trace trace.json > old.json");
    assert_eq!(desk.json("cat old.json")["runs"], 1);
    assert_eq!(desk.json("cat trace.json")["traceEvents"][1]["name"], "tfl.fully_connected");
    desk.sh("GOLDBIT_ISA=scalar goldbit bench dense.mlir --seconds 0 --baseline old.json")
        .exits(0, &["GFLOP/s", "GB/s", "scalar", "change"]);
    desk.sh("GOLDBIT_ISA=mmx goldbit bench dense.mlir").exits(2, &["GOLDBIT_ISA"]);
}

#[test]
fn bench_marks_what_is_not_tuned() {
    let desk = Desk::with(
        "func.func @main(%x: tensor<8xcomplex<f64>>, %y: tensor<8xf32>) -> (tensor<8xcomplex<f64>>, tensor<8xf32>) {
           %0 = stablehlo.sine %x : tensor<8xcomplex<f64>>
           %1 = stablehlo.add %y, %y : tensor<8xf32>
           return %0, %1 : tensor<8xcomplex<f64>>, tensor<8xf32>
         }",
    );
    let found = desk.json("goldbit bench f.mlir --seconds 0 --json");
    assert_eq!(found["ops"][0]["untuned"], "formula on each element");
    assert_eq!(found["ops"][1]["untuned"], json!(null));
    desk.sh("goldbit bench f.mlir --seconds 0").exits(0, &["not tuned", "formula on each element"]);
}

#[test]
fn bench_counts_only_the_rows_that_are_read() {
    let desk = Desk::with(
        r#"func.func @main(%x: tensor<100x8xf32>) -> (tensor<2x8xf32>, tensor<1x8xf32>, tensor<3x8xf32>) {
           %ids = arith.constant dense<[5, 7, 9]> : tensor<3xi32>
           %at = stablehlo.constant dense<0> : tensor<i32>
           %0 = stablehlo.slice %x [0:2, 0:8] : (tensor<100x8xf32>) -> tensor<2x8xf32>
           %1 = stablehlo.dynamic_slice %x, %at, %at, sizes = [1, 8] : (tensor<100x8xf32>, tensor<i32>, tensor<i32>) -> tensor<1x8xf32>
           %2 = "tfl.embedding_lookup"(%ids, %x) : (tensor<3xi32>, tensor<100x8xf32>) -> tensor<3x8xf32>
           return %0, %1, %2 : tensor<2x8xf32>, tensor<1x8xf32>, tensor<3x8xf32>
         }"#,
    );
    let found = desk.json("goldbit bench f.mlir --seconds 0 --json");
    let read =
        |op: &str| found["ops"].as_array().unwrap().iter().find(|cost| cost["op"] == op).unwrap()["bytes_read"].clone();
    assert_eq!(read("stablehlo.slice"), 2 * 32);
    assert_eq!(read("stablehlo.dynamic_slice"), 32 + 2 * 4);
    assert_eq!(read("tfl.embedding_lookup"), 3 * 32 + 3 * 4);
}

#[test]
fn bench_leads_with_totals() {
    let mut body = String::new();
    for number in 0..80 {
        let scope = format!("block{}/step{number}", number / 20);
        body += &format!("  %v{} = stablehlo.negate %v{number} : tensor<8xf32> loc(\"{scope}/neg\")\n", number + 1);
    }
    let desk = Desk::with(&format!(
        "func.func @main(%v0: tensor<8xf32>) -> tensor<8xf32> {{\n{body}  return %v80 : tensor<8xf32>\n}}"
    ));
    let found = desk.json("goldbit bench f.mlir --seconds 0 --json");
    assert_eq!(found["by_op"]["stablehlo.negate"]["ops"], 80);
    assert_eq!(found["by_scope"]["block3"]["ops"], 20);
    let short = desk.sh("goldbit bench f.mlir --seconds 0").exits(0, &["by op", "by scope", "and 72 more"]).out;
    assert!(short.starts_with("@main: best") && short.lines().count() < 25, "{short}");
    assert_eq!(desk.ok("goldbit bench f.mlir --seconds 0 --all").matches("stablehlo.negate").count(), 81);
}
