from starfray_agents.cli import main

main()
