# A mapping is a page, a list is a choice, and `switch` is a switch.
Network:
  Wi-Fi:
    Join open networks: switch
    Notify about public networks: switch
    Keep on during sleep: [Always, Only when charging, Never]
  SIM cards:
    Personal SIM:
      Mobile data: switch
      Data roaming: switch
      Wi-Fi calling: switch
      Preferred network: [5G, 4G, 3G]
      Data warning: [1 GB, 2 GB, 5 GB, 10 GB, 20 GB]
    Work SIM:
      Mobile data: switch
      Data roaming: switch
      Wi-Fi calling: switch
      Preferred network: [5G, 4G, 3G]
      Data warning: [1 GB, 2 GB, 5 GB, 10 GB, 20 GB]
  Hotspot:
    Turn off when idle: switch
    Band: [2.4 GHz, 5 GHz]
  Data saver: switch
Connected devices:
  Bluetooth: switch
  Contactless payments: switch
  Nearby sharing: [Nobody, Contacts, Everyone]
Notifications:
  App notifications:
    Calendar: {Show notifications: switch, Vibrate: switch, On lock screen: [Show all, Hide content, Hide all]}
    Contacts: {Show notifications: switch, Vibrate: switch, On lock screen: [Show all, Hide content, Hide all]}
    Messages: {Show notifications: switch, Vibrate: switch, On lock screen: [Show all, Hide content, Hide all]}
    Notes: {Show notifications: switch, Vibrate: switch, On lock screen: [Show all, Hide content, Hide all]}
  Notification history: switch
  Dots on app icons: switch
Sound:
  Ringtone: [Amber, Brook, Chimes, Dawn, Echo, Fern, Glass, Harbour, Ivy, Juniper, Kite, Lark, Meadow, Nimbus]
  Notification sound: [Amber, Brook, Chimes, Dawn, Echo, Fern, Glass, Harbour, Ivy, Juniper, Kite, Lark, Meadow, Nimbus]
  Vibrate for calls: switch
  Do not disturb:
    Allow calls from: [Nobody, Starred contacts, All contacts, Anyone]
    Allow messages from: [Nobody, Starred contacts, All contacts, Anyone]
    Allow repeat callers: switch
    Schedules:
      Weeknights: {Use schedule: switch, Starts: ["21:00", "21:30", "22:00", "22:30", "23:00"], Ends: ["06:00", "06:30", "07:00", "08:00"]}
      Weekends: {Use schedule: switch, Starts: ["21:00", "21:30", "22:00", "22:30", "23:00"], Ends: ["06:00", "06:30", "07:00", "08:00"]}
Display:
  Dark theme: switch
  Adaptive brightness: switch
  Screen timeout: [15 seconds, 30 seconds, 1 minute, 2 minutes, 5 minutes, 10 minutes]
  Lock screen: {Lift to wake: switch, Show next event: switch}
Battery:
  Battery saver:
    Turn on at: [5%, 10%, 15%, 20%, 30%, 50%]
    Turn off when charged: switch
  Limit charging to 80%: switch
Storage:
  Empty the bin after: [7 days, 30 days, 60 days]
  Remove backed-up photos: switch
Security:
  Lock after timeout: [At once, 15 seconds, 30 seconds, 1 minute, 5 minutes]
  Find my phone: switch
  Show passwords: switch
Location:
  App access:
    Calendar: {Access: [Always, While in use, Ask each time, Never], Precise location: switch}
    Messages: {Access: [Always, While in use, Ask each time, Never], Precise location: switch}
    Notes: {Access: [Always, While in use, Ask each time, Never], Precise location: switch}
  Location history: switch
Accessibility:
  Mono audio: switch
  Flash for alerts: switch
Accounts:
  Personal account: {Sync calendar: switch, Sync contacts: switch, Sync notes: switch}
  Work account: {Sync calendar: switch, Sync contacts: switch, Sync notes: switch}
System:
  Backup:
    Back up over mobile data: switch
    Frequency: [Daily, Weekly, Monthly]
  Updates:
    Download over mobile data: switch
    Install overnight: switch
