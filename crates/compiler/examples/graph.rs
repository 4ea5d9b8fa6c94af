//! Prints what the compiler makes of a file: `cargo run -p tune2048-compiler --example graph FILE [--nodes]`.

use tune2048_compiler::Script;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let script = Script::parse(&std::fs::read_to_string(arguments.first().ok_or("name a Python file")?)?)?;
    let program = script.compile(&["evaluate"])?;
    let function = &program.functions[0];
    println!("{} nodes, for {:?}; the value is {:?}", program.graph.nodes().len(), program.grid_form, function.value);
    function.parts.iter().for_each(|part| println!("{part:?}"));
    function.checks.iter().for_each(|check| println!("{check:?}"));
    program.parameters.iter().for_each(|parameter| println!("{parameter:?}"));
    program.held.iter().for_each(|held| println!("{held:?}"));
    println!("unused: {:?}", program.unused);
    if arguments.iter().any(|argument| argument == "--nodes") {
        for id in program.graph.ids() {
            println!("{:5} cells {:016b} {:?}", id.index(), program.graph.facts(id).cells, program.graph.node(id));
        }
    }
    Ok(())
}
