from smo_gui.cli.main import main

raise SystemExit(main())
