worker: pefhc worker
pairs: pefhc tail pairs --follow
dashboard: pefhc dashboard
